apiVersion: v2
name: cohortsim
description: Simulates a programming class from its submission history.
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.27.0-0"
