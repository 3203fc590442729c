# Waits for a reply, nudges twice, and has a worker close the conversation if none comes.
key: abandoned-conversation
name: Abandoned conversation
triggers:
  created: { event: encounter.created, businessKey: = encounterId }
start: await-reply
steps:
  await-reply:
    type: receive
    event: encounter.replied
    next: answered
    catch:
      nudge: { after: 1h, every: 4h, times: 2, interrupt: false, next: send-nudge }
      abandoned: { after: 24h, next: close }
  send-nudge: { type: emit, event: encounter.nudge, next: nudged }
  close: { type: external, topic: close-encounter, next: closed }
  answered: { type: end }
  nudged: { type: end }
  closed: { type: end }
metadata:
  instances: conversations
  # The console offers to start these while the flow has no instances.
  samples:
    - { businessKey: encounter-1041, variables: { channel: chat } }
    - { businessKey: encounter-1042, variables: { channel: sms } }
    - { businessKey: encounter-1043, variables: { channel: chat } }
    - { businessKey: encounter-1044, variables: { channel: email } }
