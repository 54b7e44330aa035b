"""The release. The package metadata reads it from here."""

VERSION = "0.1.0"
