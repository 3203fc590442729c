key: payment
name: Take a payment
start: charge
steps:
  charge:
    type: external
    topic: charge
    input: { amount: = total, card: = card }
    result: charge
    retry: { attempts: 3, delay: 10s }
    next: paid
    catch:
      declined: { error: declined, next: unpaid }
  paid: { type: end }
  unpaid: { type: end, error: unpaid }
