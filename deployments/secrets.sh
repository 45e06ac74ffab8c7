#!/bin/sh
# Writes new random secrets to a file that only its owner can read. It replaces no file.
set -euC
umask 077
file=${1:?usage: secrets.sh FILE}

for name in SHADERCACHE_READ_TOKEN SHADERCACHE_SUBMIT_TOKEN SHADERCACHE_ADMIN_TOKEN SHADERCACHE_NATS_TOKEN \
	AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY; do
	secret=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
	echo "$name=$secret"
done >"$file"
