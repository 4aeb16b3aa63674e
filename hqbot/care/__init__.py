"""Looking after the bot itself: connecting it, keeping it running, examining it and showing it off."""
