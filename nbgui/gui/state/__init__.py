"""The workspace that every view shows, and the jobs that change it."""
