-- Sample tables for the data source `finance`, which the purchase process uses.
create table budget (
  name text primary key,
  amount numeric(14, 2) not null
);

create table ledger (
  id integer generated always as identity primary key,
  budget text not null references budget,
  request text not null,
  item text not null,
  supplier text not null,
  amount numeric(14, 2) not null,
  booked_at timestamptz not null
);

insert into budget values ('purchasing', 600000);
