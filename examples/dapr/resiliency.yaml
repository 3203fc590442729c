# Without a policy, the first RETRY would send a message to the dead-letter topic.
apiVersion: dapr.io/v1alpha1
kind: Resiliency
metadata:
  name: patient
spec:
  policies:
    retries:
      until-taken: { policy: exponential, maxInterval: 15s, maxRetries: -1 }
  targets:
    components:
      bus:
        inbound: { retry: until-taken }
