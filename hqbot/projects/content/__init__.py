"""The parts behind hqbot.projects.snapshots. Paths in here are bytes, relative to the project folder."""
