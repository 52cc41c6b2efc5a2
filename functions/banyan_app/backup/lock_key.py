"""A program that reads a key's line and then a passphrase, and writes the key locked with it."""

import sys

import pyrage

if __name__ == "__main__":
    key = sys.stdin.buffer.readline()
    sys.stdout.buffer.write(pyrage.passphrase.encrypt(key, sys.stdin.buffer.read().decode(), armored=True))
