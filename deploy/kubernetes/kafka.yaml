# A Kafka for the chart's default `kafka.servers`, by the Strimzi operator (0.49 or later).
apiVersion: kafka.strimzi.io/v1
kind: KafkaNodePool
metadata:
  name: nodes
  labels: {strimzi.io/cluster: kafka}
spec:
  replicas: 3
  roles: [controller, broker]
  storage: {type: persistent-claim, size: 100Gi}
---
apiVersion: kafka.strimzi.io/v1
kind: Kafka
metadata:
  name: kafka
spec:
  kafka:
    listeners:
      - name: plain
        port: 9092
        type: internal
        tls: false
        # It holds students' work, so only this namespace may reach it. Add KEDA's if you use that.
        networkPolicyPeers:
          - podSelector: {}
    config:
      default.replication.factor: 3
      min.insync.replicas: 2
      auto.create.topics.enable: false
