tacit spec 1
# 'tacit save' rewrites the lines that end in a @tag, and keeps those that you add or edit.
# To be rid of a line for good, put 'reject' before it.

file sample.c

type stack
  invariant this->capacity > 0                                                              @888d
  invariant this->count <= this->capacity                                                   @196e
  invariant this->count >= 0                                                                @86ff

function largest(values, n)
  signature int largest(const int *values, int n)
  requires  n > 0                                                                           @8d35
  requires  values != NULL                                                                  @92f0
  ensures   exists(k, 0, n, values[k] == return)                                            @6592
  ensures   forall(k, 0, n, values[k] <= return)                                            @3feb
  ensures   return == $best                                                                 @dbb1
  ensures   return >= *values                                                               @baf4
  where     $best is best after the loop
  loop 1
    shape     t240a r16dc (i, n, values, best)
    invariant exists(k, 0, i, values[k] == best)                                            @d834
    invariant forall(k, 0, i, values[k] <= best)                                            @a98f
    invariant forall(k, i + 1, n, values[k] != best)                                        @2ecd
    invariant i <= n                                                                        @c0b9
    invariant i > 0                                                                         @ae25
    step      i == old(i) + 1                                                               @dae0
    step      when values[i] <= best: best == old(best)                                     @652d
    step      when values[i] > best: best == old(values[i])                                 @e005

function push(s)
  signature int push(struct stack *s)
  requires  s != NULL                                                                       @7afa
  ensures   when s->count < s->capacity: return == old(s->count)                            @eb07
  ensures   when s->count < s->capacity: s->count == old(s->count) + 1                      @98eb
  ensures   when s->count >= s->capacity: return == -1                                      @371e
  ensures   when s->count >= s->capacity: s->count == old(s->count)                         @cd51

function triangle(n)
  signature int triangle(int n)
  requires  n >= 0                                                                          @b0ad
  ensures   2 * return == n * n + n                                                         @7d59
  ensures   return == $sum                                                                  @742c
  ensures   return >= n                                                                     @b0a6
  where     $sum is sum after the loop
  loop 1
    shape     t59a3 r5d97 (i, n, sum)
    invariant i * i == 2 * sum + i                                                          @b442
    invariant i <= n + 1                                                                    @f7f2
    invariant i <= sum + 1                                                                  @a552
    invariant i > 0                                                                         @ae25
    step      i == old(i) + 1                                                               @dae0
    step      sum == old(sum) + old(i)                                                      @9897
