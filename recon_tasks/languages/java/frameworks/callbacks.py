"""Methods that a container calls: on a schedule, for a message, or in an object's life. Internal.

An event that is published reaches its listeners through a channel, named by the event's class.
"""

from recon_tasks.languages.java.linking.constants import Applied
from recon_tasks.languages.java.linking.file import File
from recon_tasks.languages.java.linking.types import OBJECT, Class
from recon_tasks.languages.kit import channels
from recon_tasks.languages.kit.framework import Findings
from recon_tasks.model import Call, EntryPoint, Put

_EVENTS = {
    "org.springframework.context.event.EventListener",
    "org.springframework.transaction.event.TransactionalEventListener",
    "org.springframework.modulith.events.ApplicationModuleListener",
}
_TASKS = _EVENTS | {
    "org.springframework.scheduling.annotation.Scheduled",
    "org.springframework.scheduling.annotation.Schedules",
    "org.springframework.kafka.annotation.KafkaListener",
    "org.springframework.kafka.annotation.KafkaHandler",
    "org.springframework.amqp.rabbit.annotation.RabbitListener",
    "org.springframework.amqp.rabbit.annotation.RabbitHandler",
    "org.springframework.jms.annotation.JmsListener",
    "org.springframework.cloud.stream.annotation.StreamListener",
    "org.springframework.messaging.handler.annotation.MessageMapping",
    "io.awspring.cloud.sqs.annotation.SqsListener",
    "io.quarkus.scheduler.Scheduled",
    "io.quarkus.vertx.ConsumeEvent",
    "org.eclipse.microprofile.reactive.messaging.Incoming",
    "jakarta.ejb.Schedule",
    "javax.ejb.Schedule",
}
_LIFE = {
    f"{root}.{name}"
    for root in ("javax", "jakarta")
    for name in (
        "annotation.PostConstruct", "annotation.PreDestroy", "inject.Inject",
        "persistence.PrePersist", "persistence.PostPersist", "persistence.PreUpdate",
        "persistence.PostUpdate", "persistence.PreRemove", "persistence.PostRemove",
        "persistence.PostLoad",
    )
} | {
    "org.springframework.beans.factory.annotation.Autowired",
    "org.springframework.web.bind.annotation.InitBinder",
}  # fmt: skip
_PUBLISHERS = ("ApplicationEventPublisher", "ApplicationContext", "ConfigurableApplicationContext")


def link(file: File, found: Findings) -> None:
    part = found.part
    for of, method, marks in file.annotated():
        id, symbol = file.id(method.key), file.symbols[method.key]
        if _among(marks, _LIFE):
            part.tag(id, "callback")
        if _among(marks, _TASKS) and not file.is_test:
            name = f"{of.key}.{method.name}"
            part.entry_points.append(EntryPoint("task", name, id, symbol.line, symbol.end_line))
        for mark in _among(marks, _EVENTS):
            names = [it.pieces[0].text for it in mark.elements("value", "classes") if it.pieces]
            for name in names or [it.type.name for it in method.parameters[:1]]:
                if isinstance(event := file.names.named(name, file.path, of.key), Class):
                    part.halves.append(Put(_place(event), id, symbol.line, id))
    for call in file.calls if "publishEvent()" in file.cues else ():
        is_publisher = call.owner and call.owner.name in _PUBLISHERS and not call.target
        if call.name == "publishEvent" and is_publisher and len(call.arguments) == 1:
            published = file.class_of(call.arguments[0])
            for event in file.lineage(published) if published else ():
                if event.qualname != OBJECT:
                    part.halves.append(Call(_place(event), call.source, call.line, via="signal"))


def _among(marks: list[Applied], names: set[str]) -> list[Applied]:
    return [it for it in marks if not names.isdisjoint(it.of.qualnames)]


def _place(event: Class) -> str:
    return channels.signal(event.id or event.qualname)
