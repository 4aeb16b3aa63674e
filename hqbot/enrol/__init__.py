"""What `hqbot init` puts into a project, and `hqbot remove` takes out."""
