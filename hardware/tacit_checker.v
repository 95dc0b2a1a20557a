// A coprocessor that holds a stream of committed values and branch outcomes to a program's
// contracts. `tacit export --as rom` writes its two ROMs, and docs/hardware.md gives their formats.
`default_nettype none

module tacit_checker #(
    parameter INPUTS = 16,
    parameter WIDTH = 64,
    parameter PREDICATES = 32,
    // The Instrumentation ROM has 2 ** SITE_BITS entries.
    parameter SITE_BITS = 8,
    parameter ENTRIES = 256,
    parameter INSTRUMENTATION_ROM = "instrumentation.hex",
    parameter INVARIANT_ROM = "invariants.hex"
) (
    input wire clock,
    input wire reset,

    // One committed instruction, taken on an edge at which both `valid` and `ready` are high.
    input  wire             valid,
    output wire             ready,
    input  wire [     31:0] pc,
    input  wire [WIDTH-1:0] value,
    input  wire             taken,

    // High for one cycle with the number of a broken invariant, once or more for each.
    output reg        violation,
    output reg [19:0] invariant,
    // High for one cycle when a call or iteration has been checked, after its last violation.
    output reg        checked
);
  localparam COEFFICIENT = 32;
  localparam CONSTANT = WIDTH + COEFFICIENT;
  // One more bit than a word, so that signed and unsigned values are both exact.
  localparam REGISTER = WIDTH + 1;
  localparam SUM = REGISTER + COEFFICIENT + $clog2(INPUTS + 1);
  localparam UNITS = REGISTER + $clog2(INPUTS + 1);
  localparam ENTRY = 76 + 2 * PREDICATES + CONSTANT + INPUTS * COEFFICIENT;
  localparam ADDRESS = ENTRIES > 1 ? $clog2(ENTRIES) : 1;

  localparam [3:0] UNSIGNED_INPUT = 1, SIGNED_INPUT = 2, PREDICATE = 3, END = 4;
  // The other operations are tests. Their three bits accept a negative, zero and positive sum.
  localparam [3:0] WRAP_UNSIGNED = 8, WRAP_SIGNED = 9;

  reg [55:0] instrumentation_rom[0:2**SITE_BITS-1];
  reg [ENTRY-1:0] invariant_rom[0:ENTRIES-1];
  initial begin
    $readmemh(INSTRUMENTATION_ROM, instrumentation_rom);
    $readmemh(INVARIANT_ROM, invariant_rom);
  end

  wire [31:0] site_pc;
  wire [ 3:0] site_kind;
  wire [19:0] site_number;
  assign {site_pc, site_kind, site_number} = instrumentation_rom[pc[SITE_BITS+1:2]];

  reg [ENTRY-1:0] entry;
  wire [31:0] entry_pc;
  wire [19:0] entry_invariant;
  wire [3:0] is_last, operation;
  wire [7:0] target, bits;
  wire [PREDICATES-1:0] mask, word;
  wire [CONSTANT-1:0] constant;
  wire [INPUTS*COEFFICIENT-1:0] coefficients;
  assign {entry_pc, entry_invariant, is_last, operation, target, bits, mask, word, constant,
          coefficients} = entry;

  reg [INPUTS*REGISTER-1:0] inputs;
  reg [PREDICATES-1:0] predicates;
  reg is_checking;
  reg [31:0] end_pc;
  reg [ADDRESS-1:0] next_address;
  // Whether the chain's earlier tests all succeeded.
  reg is_live;

  assign ready = !is_checking;
  wire is_site = valid && ready && site_pc == pc;
  wire starts = is_site && site_kind == END;
  wire [ADDRESS-1:0] address = is_checking ? next_address : site_number[ADDRESS-1:0];

  wire is_finished = is_checking && entry_pc != end_pc;
  wire applies = is_checking && !is_finished && is_live && (predicates & mask) == word;

  // Nearly all coefficients are 0, 1 or -1, which need only an adder. The others take turns at one
  // multiplier, so an entry takes a cycle more for each of them after the first.
  wire [INPUTS-1:0] is_large;
  genvar g;
  for (g = 0; g < INPUTS; g = g + 1) begin : coefficient
    wire [COEFFICIENT-1:0] number = coefficients[g*COEFFICIENT+:COEFFICIENT];
    assign is_large[g] = number > 1 && !(&number);
  end
  reg [INPUTS-1:0] multiplied;
  reg [SUM-1:0] products;
  wire [INPUTS-1:0] waiting = is_large & ~multiplied;
  wire [INPUTS-1:0] chosen = waiting & -waiting;
  wire stalls = applies && waiting != chosen;

  function automatic [SUM-1:0] plus_product(input [SUM-1:0] start);
    integer i;
    reg signed [COEFFICIENT-1:0] factor;
    reg signed [REGISTER-1:0] operand;
    reg signed [SUM-1:0] product;
    begin
      {factor, operand} = 0;
      if (chosen != 0)
        for (i = 0; i < INPUTS; i = i + 1)
          if (chosen[i]) begin
            factor  = coefficients[i*COEFFICIENT+:COEFFICIENT];
            operand = inputs[i*REGISTER+:REGISTER];
          end
      product = factor * operand;
      plus_product = start + product;
    end
  endfunction

  function automatic [SUM-1:0] plus_other_terms(input [SUM-1:0] start);
    integer i;
    reg [UNITS-1:0] units, term;
    begin
      units = 0;
      for (i = 0; i < INPUTS; i = i + 1)
        if (coefficients[i*COEFFICIENT] && !is_large[i]) begin
          term = {{UNITS - REGISTER{inputs[(i+1)*REGISTER-1]}}, inputs[i*REGISTER+:REGISTER]};
          units = units + (coefficients[i*COEFFICIENT+1] ? -term : term);
        end
      plus_other_terms = start + {{SUM - UNITS{units[UNITS-1]}}, units} +
          {{SUM - CONSTANT{constant[CONSTANT-1]}}, constant};
    end
  endfunction

  function automatic [REGISTER-1:0] wrapped(input [REGISTER-1:0] low, input is_signed);
    reg [REGISTER-1:0] above;
    begin
      above   = {REGISTER{1'b1}} << bits;
      wrapped = is_signed && |(low & ~above & (above >> 1)) ? low | above : low & ~above;
    end
  endfunction

  task automatic store(input [19:0] number, input [REGISTER-1:0] content);
    integer i;
    for (i = 0; i < INPUTS; i = i + 1)
      if (number == i[19:0]) inputs[i*REGISTER+:REGISTER] <= content;
  endtask

  task automatic evaluate(input [SUM-1:0] sum);
    if (operation == WRAP_UNSIGNED || operation == WRAP_SIGNED)
      store({12'd0, target}, wrapped(sum[REGISTER-1:0], operation == WRAP_SIGNED));
    else if (!(sum[SUM-1] ? operation[2] : sum == 0 ? operation[1] : operation[0]))
      is_live <= is_last != 0;
    else if (is_last != 0) begin
      violation <= 1'b1;
      invariant <= entry_invariant;
    end
  endtask

  task automatic step(input [SUM-1:0] sum);
    begin
      products   <= stalls ? sum : 0;
      multiplied <= stalls ? multiplied | chosen : 0;
      if (!stalls) evaluate(plus_other_terms(sum));
    end
  endtask

  always @(posedge clock) begin
    violation <= 1'b0;
    checked   <= 1'b0;
    if (starts || (is_checking && !stalls)) begin
      entry <= invariant_rom[address];
      next_address <= address + 1'b1;
    end

    if (reset) begin
      inputs <= 0;
      predicates <= 0;
      is_checking <= 1'b0;
      is_live <= 1'b1;
      multiplied <= 0;
      products <= 0;
      invariant <= 0;
    end else if (is_site) begin
      if (site_kind == UNSIGNED_INPUT || site_kind == SIGNED_INPUT)
        store(site_number, {site_kind == SIGNED_INPUT && value[WIDTH-1], value});
      if (site_kind == PREDICATE) predicates[site_number[$clog2(PREDICATES)-1:0]] <= taken;
      is_checking <= starts;
      end_pc <= pc;
    end else if (is_finished) begin
      predicates <= 0;
      is_checking <= 1'b0;
      checked <= 1'b1;
    end else if (applies) begin
      step(plus_product(products));
    end else if (is_checking) begin
      is_live <= is_last != 0;
    end
  end
endmodule

`default_nettype wire
