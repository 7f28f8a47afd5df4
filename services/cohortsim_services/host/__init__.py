"""What every service shares: settings, its copy of the log, the gRPC server and its guards."""
