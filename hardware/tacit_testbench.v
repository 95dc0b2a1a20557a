// Feeds stream.hex to the checker, and writes each row's broken invariants to simulated.txt. It
// runs in the folder that `tacit export --as rom` wrote.
`default_nettype none

module tacit_testbench #(
    parameter INPUTS = 16,
    parameter WIDTH = 64,
    parameter PREDICATES = 32,
    parameter SITE_BITS = 8,
    parameter ENTRIES = 256
);
  reg clock = 1'b0;
  reg reset = 1'b1;
  reg valid = 1'b0;
  reg [31:0] pc = 0;
  reg [WIDTH-1:0] value = 0;
  reg taken = 1'b0;
  wire ready, violation, checked;
  wire [19:0] invariant;

  tacit_checker #(
      .INPUTS(INPUTS),
      .WIDTH(WIDTH),
      .PREDICATES(PREDICATES),
      .SITE_BITS(SITE_BITS),
      .ENTRIES(ENTRIES)
  ) coprocessor (
      .clock(clock),
      .reset(reset),
      .valid(valid),
      .ready(ready),
      .pc(pc),
      .value(value),
      .taken(taken),
      .violation(violation),
      .invariant(invariant),
      .checked(checked)
  );

  integer stream, verdicts;
  integer rows = 0, cycles = 0, alarms = 0;
  reg is_alarmed = 1'b0;
  reg [19:0] reported = 0;

  task automatic tick;
    begin
      #1 clock = 1'b1;
      #1 clock = 1'b0;
      cycles = cycles + 1;
      if (^{ready, violation, checked} === 1'bx) $fatal(1, "the checker's outputs are undefined");
      if (violation && !(is_alarmed && invariant == reported)) begin
        $fdisplay(verdicts, "%0d %0d", rows, invariant);
        if (!is_alarmed) alarms = alarms + 1;
        is_alarmed = 1'b1;
        reported   = invariant;
      end
      if (checked) begin
        rows = rows + 1;
        is_alarmed = 1'b0;
      end
    end
  endtask

  // A simulator need not wake the checker for what `$fscanf` stores.
  reg [31:0] next_pc;
  reg [WIDTH-1:0] next_value;
  reg next_taken;

  initial begin
    stream   = $fopen("stream.hex", "r");
    verdicts = $fopen("simulated.txt", "w");
    if (stream == 0 || verdicts == 0) $fatal(1, "cannot open stream.hex or simulated.txt");
    tick;
    reset = 1'b0;
    while ($fscanf(stream, "%h %h %h\n", next_pc, next_value, next_taken) == 3) begin
      {valid, pc, value, taken} = {1'b1, next_pc, next_value, next_taken};
      tick;
      valid = 1'b0;
      while (!ready) tick;
    end
    if (!$feof(stream)) $fatal(1, "stream.hex has a malformed line after row %0d", rows);
    $fclose(verdicts);
    $display("%0d rows in %0d cycles, %0d with an alarm", rows, cycles, alarms);
    $finish;
  end
endmodule

`default_nettype wire
