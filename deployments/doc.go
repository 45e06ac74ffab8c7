// Package deployments has no code. Its tests check each way of deploying with that way's own
// tool, and then run its commands and variables as real processes.
//
// They need no daemon. So they do not check the golang, NATS and Silo images, Compose's volumes and
// networks, Kubernetes' scheduling, volumes and network policies, or systemd's sandbox at work.
package deployments
