"""A mixed SQL workload."""

from random import Random

from bench.inputs.text import word

SCHEMA = """
CREATE TABLE customer(id INTEGER PRIMARY KEY, name TEXT NOT NULL, city TEXT, spent REAL DEFAULT 0);
CREATE TABLE sale(id INTEGER PRIMARY KEY, customer REFERENCES customer, amount REAL, day, note);
CREATE INDEX sale_by_customer ON sale(customer, day);
CREATE TRIGGER tally AFTER INSERT ON sale BEGIN
  UPDATE customer SET spent = spent + new.amount WHERE id = new.customer;
END;
"""

REPORTS = """
CREATE INDEX customer_by_name ON customer(name COLLATE NOCASE);
ANALYZE;
SELECT city, count(*), round(avg(amount), 2) FROM sale JOIN customer ON customer.id = customer
  GROUP BY city HAVING count(*) > 1 ORDER BY 2 DESC, 1 LIMIT 10;
SELECT id, rank() OVER (PARTITION BY city ORDER BY spent DESC, id) FROM customer LIMIT 10;
SELECT count(*) FROM customer WHERE NOT EXISTS (SELECT 1 FROM sale WHERE customer = customer.id);
SELECT strftime('%Y-%m', '2020-01-01', day || ' days'), round(sum(amount)) FROM sale GROUP BY 1;
SELECT count(*) FROM (SELECT name FROM customer UNION SELECT upper(note) FROM sale);
SELECT length(json_group_array(json_object('name', name, 'id', id))) FROM customer;
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2000) SELECT sum(i) FROM n;
BEGIN; DELETE FROM sale WHERE day % 2; ROLLBACK;
VACUUM;
PRAGMA integrity_check;
DROP TABLE sale;
DROP TABLE customer;
"""


def statement(random: Random, customers: int) -> str:
    who, day = random.randint(1, customers), random.randint(0, 700)
    sale = f"{who}, {random.uniform(1, 500):.2f}, {day}, '{word(random)}'"
    weighted = {
        f"INSERT INTO sale(customer, amount, day, note) VALUES({sale});": 40,
        f"UPDATE sale SET amount = amount * 0.9 WHERE customer = {who} AND day > {day};": 4,
        f"DELETE FROM sale WHERE customer = {who} AND day < {day // 4};": 2,
        f"SELECT count(*), max(amount) FROM sale WHERE customer = {who};": 6,
        f"SELECT name FROM customer WHERE id BETWEEN {who} AND {who + 20} AND name LIKE 'e%';": 2,
    }
    return random.choices(list(weighted), weights=list(weighted.values()))[0]


def mixed(seed: str, rows: int) -> str:
    """A script that leaves the database empty, so that several can follow one another."""
    random = Random(seed)
    cities = [word(random) for _ in range(40)]
    customers = max(1, rows // 10)
    people = (
        f"INSERT INTO customer(name, city) VALUES('{word(random)}', '{random.choice(cities)}');"
        for _ in range(customers)
    )
    work = (statement(random, customers) for _ in range(rows))
    return "\n".join([SCHEMA, "BEGIN;", *people, *work, "COMMIT;", REPORTS])
