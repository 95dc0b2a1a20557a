tacit spec 1
# 'tacit save' rewrites the lines that end in a @tag, and keeps those that you add or edit.
# To be rid of a line for good, put 'reject' before it.

file sample.c

function report(out, values, n, wanted)
  signature int report(FILE *out, const int *values, int n, int wanted)
  requires  n >= 0                                                                          @b0ad
  requires  wanted >= 0                                                                     @7ebf
  ensures   return == 0 || return == 1                                                      @1f4f
  ensures   when return == 0: forall(k, 0, n, values[k] != wanted)                          @9b17
  ensures   when return == 1: exists(k, 0, n, values[k] == wanted)                          @7d17
  detail    ensures entered(0, n, values, wanted)                                           @f28c
  detail    ensures when $way_out != 1: !called("fputs")                                    @66a5
  detail    ensures when $way_out != 1: return == 0                                         @87fa
  detail    ensures when $way_out == 1: called("fputs", out)                                @47cd
  detail    ensures when $way_out == 1: return == 1                                         @95a9
  detail    ensures when $way_out == 1: stored($i + 48)                                     @8a39
  detail    ensures when $way_out == 1: stored('\0')                                        @b553
  outline   s2102 t1 a6 c1: fputs
  where     $i is i after the loop
  where     $way_out is which way a loop or call was left
  loop 1
    shape     t240a r5bd2 (i, n, values, wanted)
    invariant forall(k, 0, i, values[k] != wanted)                                          @e049
    invariant i <= n                                                                        @c0b9
    invariant i >= 0                                                                        @2989
    step      i == old(i) + 1                                                               @dae0
    detail    invariant when i < n && values[i] != wanted: repeats()                        @1384
    detail    invariant when i >= n || values[i] == wanted: !repeats()                      @4d39
    outline   s413a t2 a1 c0
