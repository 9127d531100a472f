"""The laptop's speakers and microphone, and the check of them."""
