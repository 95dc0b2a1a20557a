decl-version 2.0

ppt Account.deposit(int):::ENTER
variable this.balance
  rep-type int
variable amount
  rep-type int
  flags is_param

ppt Account.deposit(int):::EXIT1
variable this.balance
  rep-type int
variable amount
  rep-type int
  flags is_param
