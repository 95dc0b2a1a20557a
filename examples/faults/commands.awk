# Prints commands for the scheduler: awk -v seed=7 -f commands.awk

# The same in every awk, which `rand` is not.
function below(count) {
  seed = (seed * 75 + 74) % 65537
  return int(seed / 7) % count
}

BEGIN {
  split("block wake raise kill", others)
  for (left = 20 + below(60); left > 0; left--) {
    kind = below(3)
    first = below(12)
    if (kind == 0) print "new", first % 3, 1 + below(30)
    if (kind == 1) print "tick", 1 + first % 8
    if (kind == 2) print others[1 + first % 4], below(10)
  }
}
