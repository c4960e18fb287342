"""The classes of Spring, Reactor and Mockito, by package. Internal."""

SOURCES = {
    "org.springframework.data.repository": """
interface Repository<T, ID> {}
interface CrudRepository<T, ID> extends Repository<T, ID> { <S extends T> S save(S s);
  Optional<T> findById(ID id); Iterable<T> findAll(); Iterable<T> findAllById(Iterable<ID> i); }
interface ListCrudRepository<T, ID> extends CrudRepository<T, ID> { List<T> findAll(); }
""",
    "org.springframework.data.jpa.repository": """
import org.springframework.data.domain.*; import org.springframework.data.repository.*;
interface JpaRepository<T, ID> extends ListCrudRepository<T, ID> { T getReferenceById(ID id);
  T getById(ID id); <S extends T> S saveAndFlush(S s); List<T> findAllById(Iterable<ID> i);
  <S extends T> List<S> saveAll(Iterable<S> s); Page<T> findAll(Pageable p);
  List<T> findAll(Sort s); }
""",
    "org.springframework.data.mongodb.repository": """
import org.springframework.data.repository.*;
interface MongoRepository<T, ID> extends ListCrudRepository<T, ID> {}
""",
    "org.springframework.data.domain": """
interface Slice<T> extends Iterable<T> { List<T> getContent();
  Stream<T> stream(); List<T> toList(); }
interface Page<T> extends Slice<T> { <U> Page<U> map(Function<T, U> f); }
""",
    "org.springframework.http": """
class HttpEntity<T> { T getBody(); }
class ResponseEntity<T> extends HttpEntity<T> {}
""",
    "org.springframework.web.client": """
import org.springframework.http.*;
class RestTemplate { <T> T getForObject(Object u, Class<T> c, Object... v);
  <T> ResponseEntity<T> getForEntity(Object u, Class<T> c, Object... v);
  <T> T postForObject(Object u, Object b, Class<T> c, Object... v);
  <T> ResponseEntity<T> postForEntity(Object u, Object b, Class<T> c, Object... v); }
""",
    "org.springframework.context": """
interface ApplicationContext { <T> T getBean(Class<T> c); <T> T getBean(String s, Class<T> c);
  Object getBean(String s); }
interface ConfigurableApplicationContext extends ApplicationContext {}
""",
    "reactor.core.publisher": """
class Mono<T> { <R> Mono<R> map(Function<T, R> f); <R> Mono<R> flatMap(Function<T, Mono<R>> f);
  <R> Flux<R> flatMapMany(Function<T, Flux<R>> f); Mono<T> filter(Predicate<T> p);
  Mono<T> doOnNext(Consumer<T> c); Mono<T> switchIfEmpty(Mono<T> m); T block(Object... a);
  static <T> Mono<T> just(T t); }
class Flux<T> { <R> Flux<R> map(Function<T, R> f); <R> Flux<R> flatMap(Function<T, Flux<R>> f);
  Flux<T> filter(Predicate<T> p); Flux<T> doOnNext(Consumer<T> c); Mono<List<T>> collectList();
  static <T> Flux<T> fromIterable(Iterable<T> i); }
""",
    "org.mockito": """
import org.mockito.stubbing.*;
class ArgumentMatchers { static <T> T any(); static <T> T any(Class<T> c); static <T> T eq(T t);
  static String anyString(); static int anyInt(); static long anyLong(); }
class Mockito extends ArgumentMatchers { static <T> T mock(Class<T> c, Object... a);
  static <T> T spy(Class<T> c); static <T> T spy(T t); static <T> T verify(T t, Object... m);
  static Stubber doReturn(Object... a); static Stubber doThrow(Object... a);
  static Stubber doAnswer(Object a); static Stubber doNothing(); }
class ArgumentCaptor<T> { T getValue(); T capture(); List<T> getAllValues();
  static <T> ArgumentCaptor<T> forClass(Class<T> c); }
""",
    "org.mockito.stubbing": "class Stubber { <T> T when(T t); }",
}

WHOLE = frozenset({"org.springframework.data.repository.Repository"})
