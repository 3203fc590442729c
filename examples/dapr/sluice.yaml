# Runs the abandoned conversation beside a Dapr sidecar. See README.md in this folder.
flows: examples/flows/abandoned-conversation.yaml
dapr:
  appPort: 8081
  appToken: "${APP_API_TOKEN}"
  apiToken: "${DAPR_API_TOKEN}"
  sidecar: http://127.0.0.1:3500
  actor: true
sources:
  clinic:
    pubsub: bus
    topic: encounters
    deadLetterTopic: encounters.dead
    type: = kind
    key: = encounterId
    # With several nodes, one reads at a time, which keeps the order.
    metadata: { singleActiveConsumer: true }
sinks:
  outcomes:
    pubsub: bus
    topic: sluice-events
    types: [flow.published, encounter.nudge, instance.finished]
