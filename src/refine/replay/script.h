// How an input reaches the real program: a file of 64-bit words that says how to build it.
//
// Each step is its number and then the words that its comment lists. Blocks are numbered in order
// of creation. Block 0 exists from the start, and holds the arguments. Text and data are a length
// and then the bytes, padded to whole words.
#pragma once

#define TACIT_REPLAY_VARIABLE "TACIT_REPLAY"

enum tacit_step {
  TACIT_STEP_GUARDED, // bytes before the origin, bytes from it on. An unreadable page follows.
  TACIT_STEP_MALLOC,  // bytes
  TACIT_STEP_SYMBOL,  // link-time address, the path of its binary
  TACIT_STEP_WRITE,   // block, offset, data
  TACIT_STEP_POINT,   // block, offset, the block pointed into, the offset there
  TACIT_STEP_CALL,    // block
};

// Block 0 is laid out for x86-64: the integer registers, the vector registers, the stack.
enum {
  TACIT_INTEGER_REGISTERS = 6,
  TACIT_VECTOR_REGISTERS = 8,
  TACIT_STACK_WORDS = 512,
};

// The status with which a replay ends if it cannot build the input.
enum { TACIT_REPLAY_FAILED = 121 };
