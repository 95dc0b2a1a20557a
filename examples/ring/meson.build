project('ring', 'c')

ring_test = executable('ring_test', 'ring.c', 'ring_test.c')
foreach seed : ['1', '2', '3']
  test('ring_' + seed, ring_test, args: seed)
endforeach
