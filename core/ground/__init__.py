"""What every other package uses: settings, errors, notices and progress."""
