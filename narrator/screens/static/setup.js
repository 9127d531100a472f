// The set-up page.
