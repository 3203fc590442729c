# Runs two checks side by side, then asks a person. They answer a form in the console's Tasks.
# The tasks use the built-in handler `log`, so that the flow runs on a bare server: put your own handlers there.
key: onboarding
name: Customer onboarding
form:
  type: object
  required: [customer]
  properties:
    customer: { type: string, title: Customer }
    creditLimit: { type: number, title: Credit limit, minimum: 0 }
start: checks
steps:
  checks: { type: fork, branches: [check-identity, check-credit], join: checked }
  check-identity:
    type: task
    handler: log
    input: { check: identity, customer: = customer }
    next: checked
  check-credit:
    type: task
    handler: log
    input: { check: credit, customer: = customer }
    retry: { attempts: 5, delay: 30s, maxDelay: 10m }
    next: checked
  checked: { type: join, next: approve }
  approve:
    type: external
    name: Approve the customer
    description: = "The identity and credit of " + string(customer) + " have been checked."
    input: { customer: = customer, creditLimit: = creditLimit }
    due: 2d
    form:
      type: object
      required: [approved]
      properties:
        approved: { type: boolean, title: Take them on as a customer? }
        reason: { type: string, title: Reason, maxLength: 500 }
    next: decide
    catch:
      reminder: { after: 2d, every: 1d, times: 3, interrupt: false, next: remind }
  remind: { type: emit, event: onboarding.overdue, next: reminded }
  decide:
    type: choice
    cases:
      - { name: Approved, when: = approved, next: welcome }
    default: declined
  welcome:
    type: task
    handler: log
    input: { welcome: = customer }
    next: onboarded
  onboarded: { type: end }
  declined: { type: end }
  reminded: { type: end }
metadata:
  # The console offers to start these while the flow has no instances.
  samples:
    - { businessKey: c-1041, variables: { customer: c-1041, creditLimit: 250.00 } }
    - { businessKey: c-1042, variables: { customer: c-1042, creditLimit: 1200.00 } }
    - { businessKey: c-1043, variables: { customer: c-1043, creditLimit: 80.50 } }
