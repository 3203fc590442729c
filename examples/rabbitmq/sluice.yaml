# Runs the abandoned conversation from RabbitMQ. See README.md in this folder.
flows: examples/flows/abandoned-conversation.yaml
sources:
  clinic:
    rabbitmq: "${RABBITMQ_URL}"
    queue: encounters
    type: = kind
    key: = encounterId
    id: = messageId
sinks:
  outcomes:
    rabbitmq: "${RABBITMQ_URL}"
    exchange: sluice.events
    types: [encounter.nudge, instance.finished]
