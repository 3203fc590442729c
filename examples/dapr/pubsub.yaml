# RabbitMQ with Dapr's defaults loses messages. Each setting below closes one way.
apiVersion: dapr.io/v1alpha1
kind: Component
metadata:
  name: bus
spec:
  type: pubsub.rabbitmq
  version: v1
  metadata:
    - { name: connectionString, value: "amqp://127.0.0.1:5672" }
    # The queue outlives a restart of the broker, and the absence of its consumers.
    - { name: durable, value: "true" }
    - { name: deletedWhenUnused, value: "false" }
    # Messages are written to disk, and a publish waits for the broker.
    - { name: deliveryMode, value: "2" }
    - { name: publisherConfirm, value: "true" }
    # A message stays with the broker until Sluice has committed it.
    - { name: autoAck, value: "false" }
    - { name: requeueInFailure, value: "true" }
    - { name: prefetchCount, value: "64" }
    # By default the sidecar delivers messages side by side, and those of one key overtake each other.
    - { name: concurrencyMode, value: single }
