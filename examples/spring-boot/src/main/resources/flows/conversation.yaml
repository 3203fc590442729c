key: conversation
start: await-reply
steps:
  await-reply:
    type: receive
    event: conversation.replied
    next: answered
    catch:
      abandoned: { after: 5d, next: close }
  close: { type: task, handler: close-conversation, result: note, next: closed }
  answered: { type: end }
  closed: { type: end }
