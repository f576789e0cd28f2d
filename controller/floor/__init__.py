"""Many tables on one screen: each forwards its journal over MQTT, and the pit server keeps a copy."""
