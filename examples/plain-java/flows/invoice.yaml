key: invoice
start: await-payment
steps:
  await-payment:
    type: receive
    event: invoice.paid
    next: paid
    catch:
      reminder: { after: 2d, every: 1d, interrupt: false, next: remind }
      overdue: { after: 4d12h, next: unpaid }
  remind: { type: task, handler: send-reminder, next: reminded }
  reminded: { type: end }
  paid: { type: end }
  unpaid: { type: end, error: unpaid }
