"""The JDK's classes, by package. Internal."""

SOURCES = {
    "java.lang": """
class Object { String toString(); boolean equals(Object o); int hashCode(); Class<?> getClass();
  Object clone(); void notify(); void notifyAll(); void finalize();
  void wait(); void wait(long t); void wait(long t, int n); }
class Record {}
class Enum<E> implements Comparable<E> { String name(); int ordinal(); int compareTo(E o);
  Class<E> getDeclaringClass(); static <T> T valueOf(Class<T> c, String s); }
class Class<T> { T cast(Object o); T newInstance(); T[] getEnumConstants(); String getName();
  String getSimpleName(); <A> A getAnnotation(Class<A> c); boolean isInstance(Object o); }
interface Comparable<T> { int compareTo(T o); }
interface Runnable { void run(); }
interface AutoCloseable { void close(); }
interface Cloneable {}
interface Iterable<T> { Iterator<T> iterator(); default void forEach(Consumer<T> c);
  default Spliterator<T> spliterator(); }
interface CharSequence { int length(); char charAt(int i); CharSequence subSequence(int a, int b); }
class String implements CharSequence, Comparable<String> { boolean isEmpty(); boolean isBlank();
  String trim(); String strip(); String intern(); String concat(String s); String repeat(int n);
  String substring(int... i); String toLowerCase(Object... l); String toUpperCase(Object... l);
  String replace(Object a, Object b); String replaceAll(String a, String b); char[] toCharArray();
  String replaceFirst(String a, String b); String formatted(Object... a); Stream<String> lines();
  String[] split(Object... a); byte[] getBytes(Object... a); int indexOf(Object... a);
  int lastIndexOf(Object... a); boolean startsWith(Object... a); boolean endsWith(String s);
  boolean contains(CharSequence s); boolean equalsIgnoreCase(String s); boolean matches(String s);
  static String format(Object... a); static String valueOf(Object... a);
  static String join(Object... a); }
class StringBuilder implements CharSequence, Comparable<StringBuilder> {
  StringBuilder append(Object... a); StringBuilder insert(Object... a); StringBuilder reverse(); }
class Number { int intValue(); long longValue(); double doubleValue(); float floatValue();
  short shortValue(); byte byteValue(); }
class Integer extends Number implements Comparable<Integer> { static int MAX_VALUE, MIN_VALUE;
  static int parseInt(Object... a); static Integer valueOf(Object... a); }
class Long extends Number implements Comparable<Long> { static long MAX_VALUE, MIN_VALUE;
  static long parseLong(Object... a); static Long valueOf(Object... a); }
class Double extends Number implements Comparable<Double> {
  static double MAX_VALUE, MIN_VALUE, NaN, POSITIVE_INFINITY, NEGATIVE_INFINITY;
  static double parseDouble(String s); static Double valueOf(Object a); }
class Float extends Number implements Comparable<Float> {
  static float MAX_VALUE, MIN_VALUE, NaN, POSITIVE_INFINITY, NEGATIVE_INFINITY;
  static float parseFloat(String s); static Float valueOf(Object a); }
class Short extends Number implements Comparable<Short> { static short MAX_VALUE, MIN_VALUE;
  static Short valueOf(Object... a); }
class Byte extends Number implements Comparable<Byte> { static byte MAX_VALUE, MIN_VALUE;
  static Byte valueOf(Object... a); }
class Character implements Comparable<Character> { char charValue();
  static Character valueOf(char c); }
class Boolean implements Comparable<Boolean> { static Boolean TRUE, FALSE; boolean booleanValue();
  static boolean parseBoolean(String s); static Boolean valueOf(Object a); }
class Math { static int min(int a, int b); static long min(long a, long b);
  static float min(float a, float b); static double min(double a, double b);
  static int max(int a, int b); static long max(long a, long b);
  static float max(float a, float b); static double max(double a, double b); }
class System { static java.io.PrintStream out, err; static long currentTimeMillis();
  static long nanoTime(); static String getProperty(String... a); static String lineSeparator();
  static String getenv(String s); static Map<String, String> getenv(); }
class Throwable { String getMessage(); Throwable getCause(); }
class Error extends Throwable {}
class Exception extends Throwable {}
class RuntimeException extends Exception {}
class IllegalArgumentException extends RuntimeException {}
class IllegalStateException extends RuntimeException {}
class ThreadLocal<T> { T get(); static <S> ThreadLocal<S> withInitial(Supplier<S> s); }
""",
    "java.io": """
interface Serializable {}
interface Closeable extends AutoCloseable { void close(); }
class IOException extends Exception {}
class File implements Comparable<File> { String getName(); String getPath(); File getParentFile();
  String getAbsolutePath(); java.nio.file.Path toPath(); }
class InputStream implements Closeable {}
class OutputStream implements Closeable {}
class Reader implements Closeable {}
class Writer implements Closeable {}
class PrintStream extends OutputStream {}
class ByteArrayInputStream extends InputStream {}
class ByteArrayOutputStream extends OutputStream { byte[] toByteArray(); }
class FileInputStream extends InputStream {}
class FileOutputStream extends OutputStream {}
class InputStreamReader extends Reader {}
class BufferedReader extends Reader { String readLine(); Stream<String> lines(); }
class StringReader extends Reader {}
class StringWriter extends Writer {}
class PrintWriter extends Writer {}
""",
    "java.lang.ref": """
class Reference<T> { T get(); }
class WeakReference<T> extends Reference<T> {}
class SoftReference<T> extends Reference<T> {}
""",
    "java.util": """
interface Iterator<E> { boolean hasNext(); E next(); default void remove();
  default void forEachRemaining(Consumer<E> c); }
interface ListIterator<E> extends Iterator<E> { E previous(); }
interface Enumeration<E> { boolean hasMoreElements(); E nextElement(); }
interface Comparator<T> { int compare(T a, T b); default Comparator<T> reversed();
  default Comparator<T> thenComparing(Comparator<T> c);
  default <U> Comparator<T> thenComparing(Function<T, U> f);
  default <U> Comparator<T> thenComparing(Function<T, U> f, Comparator<U> c);
  default Comparator<T> thenComparingInt(ToIntFunction<T> f);
  static <T, U> Comparator<T> comparing(Function<T, U> f);
  static <T, U> Comparator<T> comparing(Function<T, U> f, Comparator<U> c);
  static <T> Comparator<T> comparingInt(ToIntFunction<T> f);
  static <T> Comparator<T> comparingLong(ToLongFunction<T> f);
  static <T> Comparator<T> comparingDouble(ToDoubleFunction<T> f); }
interface Collection<E> extends Iterable<E> { int size(); boolean isEmpty();
  boolean contains(Object o); Stream<E> stream(); Stream<E> parallelStream();
  boolean removeIf(Predicate<E> p); Object[] toArray(); <T> T[] toArray(T[] a);
  <T> T[] toArray(IntFunction<T[]> f); }
interface List<E> extends Collection<E> { E get(int i); E set(int i, E e); E remove(int i);
  boolean remove(Object o); boolean add(E e); void add(int i, E e); E getFirst(); E getLast();
  E removeFirst(); E removeLast(); List<E> subList(int a, int b); List<E> reversed();
  int indexOf(Object o); ListIterator<E> listIterator(int... i); void sort(Comparator<E> c);
  void replaceAll(UnaryOperator<E> f); static <E> List<E> of(E... e);
  static <E> List<E> copyOf(Collection<E> c); }
interface Set<E> extends Collection<E> { boolean add(E e); static <E> Set<E> of(E... e);
  static <E> Set<E> copyOf(Collection<E> c); }
interface SortedSet<E> extends Set<E> { E first(); E last(); }
interface NavigableSet<E> extends SortedSet<E> { E floor(E e); E ceiling(E e); E pollFirst(); }
interface Queue<E> extends Collection<E> { E poll(); E peek(); E element(); E remove();
  boolean remove(Object o); }
interface Deque<E> extends Queue<E> { E pop(); E getFirst(); E getLast(); E peekFirst();
  E peekLast(); E pollFirst(); E pollLast(); E removeFirst(); E removeLast(); }
interface Map<K, V> { int size(); boolean isEmpty(); boolean containsKey(Object k); V get(Object k);
  V getOrDefault(Object k, V v); V put(K k, V v); V putIfAbsent(K k, V v); V remove(Object k);
  boolean remove(Object k, Object v); Set<K> keySet(); Collection<V> values();
  Set<Entry<K, V>> entrySet(); void forEach(BiConsumer<K, V> c);
  V computeIfAbsent(K k, Function<K, V> f); V computeIfPresent(K k, BiFunction<K, V, V> f);
  V compute(K k, BiFunction<K, V, V> f); V merge(K k, V v, BiFunction<V, V, V> f);
  static <K, V> Map<K, V> of(); static <K, V> Map<K, V> of(K k, V v, Object... more);
  static <K, V> Entry<K, V> entry(K k, V v); static <K, V> Map<K, V> copyOf(Map<K, V> m);
  interface Entry<K, V> { K getKey(); V getValue(); } }
interface SortedMap<K, V> extends Map<K, V> { K firstKey(); K lastKey(); }
interface NavigableMap<K, V> extends SortedMap<K, V> { Map.Entry<K, V> firstEntry();
  Map.Entry<K, V> lastEntry(); Map.Entry<K, V> floorEntry(K k); Map.Entry<K, V> ceilingEntry(K k); }
class AbstractCollection<E> implements Collection<E> {}
class AbstractList<E> extends AbstractCollection<E> implements List<E> {}
class AbstractSet<E> extends AbstractCollection<E> implements Set<E> {}
class AbstractMap<K, V> implements Map<K, V> {}
class ArrayList<E> extends AbstractList<E> { ArrayList(Collection<E> c); }
class LinkedList<E> extends AbstractList<E> implements Deque<E> { LinkedList(Collection<E> c); }
class Vector<E> extends AbstractList<E> { E elementAt(int i); }
class Stack<E> extends Vector<E> { E pop(); E peek(); }
class ArrayDeque<E> extends AbstractCollection<E> implements Deque<E> {}
class PriorityQueue<E> extends AbstractCollection<E> implements Queue<E> {
  PriorityQueue(Comparator<E> c); }
class HashSet<E> extends AbstractSet<E> { HashSet(Collection<E> c); }
class LinkedHashSet<E> extends HashSet<E> { LinkedHashSet(Collection<E> c); }
class TreeSet<E> extends AbstractSet<E> implements NavigableSet<E> { TreeSet(Comparator<E> c);
  TreeSet(Collection<E> c); }
class EnumSet<E> extends AbstractSet<E> { static <E> EnumSet<E> allOf(Class<E> c);
  static <E> EnumSet<E> noneOf(Class<E> c); static <E> EnumSet<E> of(E... e); }
class HashMap<K, V> extends AbstractMap<K, V> { HashMap(Map<K, V> m); }
class LinkedHashMap<K, V> extends HashMap<K, V> { LinkedHashMap(Map<K, V> m); }
class TreeMap<K, V> extends AbstractMap<K, V> implements NavigableMap<K, V> {}
class EnumMap<K, V> extends AbstractMap<K, V> {}
class IdentityHashMap<K, V> extends AbstractMap<K, V> {}
class WeakHashMap<K, V> extends AbstractMap<K, V> {}
class Hashtable<K, V> implements Map<K, V> {}
class Properties extends Hashtable<Object, Object> { String getProperty(String... a); }
class ServiceLoader<S> implements Iterable<S> { static <S> ServiceLoader<S> load(Class<S> c);
  Optional<S> findFirst(); }
class Optional<T> { T get(); T orElse(T t); T orElseGet(Supplier<T> s); T orElseThrow();
  <X> T orElseThrow(Supplier<X> s); boolean isPresent(); boolean isEmpty(); Stream<T> stream();
  void ifPresent(Consumer<T> c); void ifPresentOrElse(Consumer<T> c, Runnable r);
  Optional<T> filter(Predicate<T> p); Optional<T> or(Supplier<Optional<T>> s);
  <U> Optional<U> map(Function<T, U> f); <U> Optional<U> flatMap(Function<T, Optional<U>> f);
  static <T> Optional<T> of(T t); static <T> Optional<T> ofNullable(T t);
  static <T> Optional<T> empty(); }
class Objects { static <T> T requireNonNull(T t, Object... m); static String toString(Object... a);
  static <T> T requireNonNullElse(T a, T b); static int hash(Object... a);
  static boolean equals(Object a, Object b); }
class Arrays { static <T> List<T> asList(T... a); static <T> Stream<T> stream(T[] a);
  static IntStream stream(int[] a); static LongStream stream(long[] a);
  static DoubleStream stream(double[] a); static <T> void sort(T[] a, Comparator<T> c);
  static <T> T copyOf(T a, int n); static <T> T copyOfRange(T a, int b, int c);
  static String toString(Object a); }
class Collections { static <T> List<T> emptyList(); static <T> Set<T> emptySet();
  static <K, V> Map<K, V> emptyMap(); static <T> List<T> singletonList(T t);
  static <T> Set<T> singleton(T t); static <K, V> Map<K, V> singletonMap(K k, V v);
  static <T> List<T> unmodifiableList(List<T> l); static <T> Set<T> unmodifiableSet(Set<T> s);
  static <T> Collection<T> unmodifiableCollection(Collection<T> c);
  static <K, V> Map<K, V> unmodifiableMap(Map<K, V> m);
  static <T> void sort(List<T> l, Comparator<T> c);
  static <T> T max(Collection<T> c, Comparator<T>... o);
  static <T> T min(Collection<T> c, Comparator<T>... o); }
class UUID implements Comparable<UUID> { static UUID randomUUID();
  static UUID fromString(String s); }
class Date implements Comparable<Date> { long getTime(); }
class Locale { static Locale ROOT, US, ENGLISH; static Locale getDefault(Object... a); }
class Random { int nextInt(int... a); long nextLong(long... a); double nextDouble(double... a); }
""",
    "java.util.function": """
interface Supplier<T> { T get(); }
interface BooleanSupplier { boolean getAsBoolean(); }
interface Consumer<T> { void accept(T t); default Consumer<T> andThen(Consumer<T> c); }
interface BiConsumer<T, U> { void accept(T t, U u); }
interface Function<T, R> { R apply(T t); default <V> Function<T, V> andThen(Function<R, V> f);
  default <V> Function<V, R> compose(Function<V, T> f); static <T> Function<T, T> identity(); }
interface BiFunction<T, U, R> { R apply(T t, U u); }
interface UnaryOperator<T> extends Function<T, T> {}
interface BinaryOperator<T> extends BiFunction<T, T, T> {}
interface Predicate<T> { boolean test(T t); default Predicate<T> negate();
  default Predicate<T> and(Predicate<T> p); default Predicate<T> or(Predicate<T> p);
  static <T> Predicate<T> not(Predicate<T> p); }
interface BiPredicate<T, U> { boolean test(T t, U u); }
interface IntFunction<R> { R apply(int i); }
interface IntConsumer { void accept(int i); }
interface ToIntFunction<T> { int applyAsInt(T t); }
interface ToLongFunction<T> { long applyAsLong(T t); }
interface ToDoubleFunction<T> { double applyAsDouble(T t); }
""",
    "java.util.stream": """
interface Stream<T> extends AutoCloseable { Stream<T> filter(Predicate<T> p); long count();
  <R> Stream<R> map(Function<T, R> f); <R> Stream<R> flatMap(Function<T, Stream<R>> f);
  IntStream mapToInt(ToIntFunction<T> f); LongStream mapToLong(ToLongFunction<T> f);
  DoubleStream mapToDouble(ToDoubleFunction<T> f); Stream<T> distinct(); Stream<T> parallel();
  Stream<T> sorted(); Stream<T> sorted(Comparator<T> c); Stream<T> peek(Consumer<T> c);
  Stream<T> limit(long n); Stream<T> skip(long n); Stream<T> takeWhile(Predicate<T> p);
  Stream<T> dropWhile(Predicate<T> p); void forEach(Consumer<T> c); List<T> toList();
  void forEachOrdered(Consumer<T> c); <R, A> R collect(Collector<T, A, R> c);
  T reduce(T t, BinaryOperator<T> f); Optional<T> reduce(BinaryOperator<T> f);
  <U> U reduce(U u, BiFunction<U, T, U> f, BinaryOperator<U> g); Iterator<T> iterator();
  Optional<T> min(Comparator<T> c); Optional<T> max(Comparator<T> c); Optional<T> findFirst();
  Optional<T> findAny(); boolean anyMatch(Predicate<T> p); boolean allMatch(Predicate<T> p);
  boolean noneMatch(Predicate<T> p); static <T> Stream<T> of(T... t);
  static <T> Stream<T> concat(Stream<T> a, Stream<T> b); }
interface IntStream extends AutoCloseable { <U> Stream<U> mapToObj(IntFunction<U> f); int sum();
  void forEach(IntConsumer c); Stream<Integer> boxed(); static IntStream range(int a, int b);
  static IntStream rangeClosed(int a, int b); }
interface LongStream extends AutoCloseable { long sum(); Stream<Long> boxed(); }
interface DoubleStream extends AutoCloseable { double sum(); Stream<Double> boxed(); }
interface Collector<T, A, R> { Supplier<A> supplier(); Function<A, R> finisher(); }
class StreamSupport { static <T> Stream<T> stream(Spliterator<T> s, boolean p); }
class Collectors { static <T> Collector<T, ?, List<T>> toList();
  static <T> Collector<T, ?, List<T>> toUnmodifiableList();
  static <T> Collector<T, ?, Set<T>> toSet();
  static <T> Collector<T, ?, String> joining(CharSequence... a);
  static <T, C> Collector<T, ?, C> toCollection(Supplier<C> s);
  static <T, K, U> Collector<T, ?, Map<K, U>> toMap(Function<T, K> k, Function<T, U> v);
  static <T, K, U> Collector<T, ?, Map<K, U>> toMap(Function<T, K> k, Function<T, U> v,
    BinaryOperator<U> m, Supplier<?>... s);
  static <T, K> Collector<T, ?, Map<K, List<T>>> groupingBy(Function<T, K> f);
  static <T, K, D> Collector<T, ?, Map<K, D>> groupingBy(Function<T, K> f, Collector<T, ?, D> c);
  static <T> Collector<T, ?, Map<Boolean, List<T>>> partitioningBy(Predicate<T> p);
  static <T, U, R> Collector<T, ?, R> mapping(Function<T, U> f, Collector<U, ?, R> c);
  static <T> Collector<T, ?, Integer> summingInt(ToIntFunction<T> f); }
""",
    "java.util.concurrent": """
interface Callable<V> { V call(); }
interface Future<V> { V get(Object... a); boolean isDone(); }
interface ExecutorService { <T> Future<T> submit(Callable<T> c); Future<?> submit(Runnable r); }
interface BlockingQueue<E> extends Queue<E> { E take(); }
interface ConcurrentMap<K, V> extends Map<K, V> {}
class ConcurrentHashMap<K, V> extends AbstractMap<K, V> implements ConcurrentMap<K, V> {}
class ConcurrentLinkedQueue<E> extends AbstractCollection<E> implements Queue<E> {}
class LinkedBlockingQueue<E> extends AbstractCollection<E> implements BlockingQueue<E> {}
class CopyOnWriteArrayList<E> implements List<E> {}
class CompletableFuture<T> implements Future<T> { T join();
  <U> CompletableFuture<U> thenApply(Function<T, U> f);
  CompletableFuture<Void> thenAccept(Consumer<T> c);
  <U> CompletableFuture<U> thenCompose(Function<T, CompletableFuture<U>> f);
  CompletableFuture<T> whenComplete(BiConsumer<T, Throwable> c);
  static <U> CompletableFuture<U> supplyAsync(Supplier<U> s, Object... e);
  static <U> CompletableFuture<U> completedFuture(U u); }
""",
    "java.util.concurrent.atomic": """
class AtomicReference<V> { AtomicReference(V v); V get(); V getAndSet(V v);
  V updateAndGet(UnaryOperator<V> f); }
class AtomicInteger extends Number { int get(); int incrementAndGet(); int getAndIncrement(); }
class AtomicLong extends Number { long get(); long incrementAndGet(); long getAndIncrement(); }
""",
}

WHOLE = frozenset(
    {
        *(f"java.lang.{it}" for it in ("Object", "Record", "Enum", "Comparable", "Runnable")),
        *(f"java.lang.{it}" for it in ("AutoCloseable", "Cloneable", "Iterable")),
        *(f"java.util.function.{it}" for it in ("Supplier", "Consumer", "Function", "Predicate")),
        *("java.io.Serializable", "java.io.Closeable", "java.util.Iterator"),
        "java.util.concurrent.Callable",
    }
)

MARKERS = ("java.io.Serializable", "java.lang.Cloneable")
"""The interfaces that a class here may have without saying so."""

IMPLICIT = frozenset(
    """AbstractMethodError Appendable ArithmeticException ArrayIndexOutOfBoundsException
    ArrayStoreException AssertionError ClassCastException ClassLoader ClassNotFoundException
    ClassValue CloneNotSupportedException Deprecated ExceptionInInitializerError
    FunctionalInterface IllegalAccessError IllegalAccessException IllegalCallerException
    IllegalMonitorStateException IllegalThreadStateException IncompatibleClassChangeError
    IndexOutOfBoundsException InheritableThreadLocal InstantiationException InternalError
    InterruptedException LinkageError Module ModuleLayer NegativeArraySizeException
    NoClassDefFoundError NoSuchFieldError NoSuchFieldException NoSuchMethodError
    NoSuchMethodException NullPointerException NumberFormatException OutOfMemoryError Override
    Package Process ProcessBuilder ProcessHandle Readable ReflectiveOperationException Runtime
    RuntimePermission SafeVarargs SecurityException SecurityManager StackOverflowError
    StackTraceElement StackWalker StrictMath StringBuffer StringIndexOutOfBoundsException
    SuppressWarnings Thread ThreadDeath ThreadGroup TypeNotPresentException UnsatisfiedLinkError
    UnsupportedOperationException VerifyError VirtualMachineError Void""".split()  # noqa: SIM905
)
"""The other classes of `java.lang`, which need no import."""
