"""The exporter's source. The build joins these modules into the one file that users run."""
