tacit spec 1

redundant
# Chosen for a budget of 1.3.
steady largest: *, n, values
steady ns::Stack::operator[]: this
