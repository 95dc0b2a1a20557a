tacit spec 1
# 'tacit save' rewrites the lines that end in a @tag, and keeps those that you add or edit.
# To be rid of a line for good, put 'reject' before it.

rule MultiCause open -> close per object                                                    @c5a2
rule Alternating open -> read per object                                                    @e46f
rule MultiCause read -> close per object                                                    @54df
reject rule Response read -> close per object
rule NeverFollowedBy `shut down #1` -> open per trace
