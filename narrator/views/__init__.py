"""What screens are given to draw: the public scene, one audience's panel, and the recap."""
