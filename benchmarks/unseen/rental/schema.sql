CREATE TABLE store (store_id INTEGER PRIMARY KEY, name TEXT, region TEXT, opened_on DATE);
CREATE TABLE staff (
  staff_id INTEGER PRIMARY KEY, full_name TEXT, role TEXT, store_id INTEGER REFERENCES store,
  hourly_wage NUMERIC);
CREATE TABLE equipment_type (type_id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE equipment_model (
  model_id INTEGER PRIMARY KEY, name TEXT, brand TEXT, type_id INTEGER REFERENCES equipment_type,
  daily_rate NUMERIC, weight_kg REAL);
CREATE TABLE stock_item (
  item_id INTEGER PRIMARY KEY, model_id INTEGER REFERENCES equipment_model,
  store_id INTEGER REFERENCES store, purchased_on DATE, purchase_cost NUMERIC, condition TEXT);
CREATE TABLE customer (
  customer_id INTEGER PRIMARY KEY, first_name TEXT, last_name TEXT, segment TEXT, city TEXT,
  email TEXT, is_active BOOLEAN, created_at TIMESTAMP);
CREATE TABLE rental (
  rental_id INTEGER PRIMARY KEY, item_id INTEGER REFERENCES stock_item,
  customer_id INTEGER REFERENCES customer, staff_id INTEGER REFERENCES staff,
  rented_at TIMESTAMP, due_at TIMESTAMP, returned_at TIMESTAMP, days_booked INTEGER, channel TEXT,
  deposit NUMERIC, late_fee NUMERIC);
CREATE TABLE payment (
  payment_id INTEGER PRIMARY KEY, rental_id INTEGER REFERENCES rental, paid_at TIMESTAMP,
  amount NUMERIC, method TEXT);
CREATE TABLE repair (
  repair_id INTEGER PRIMARY KEY, item_id INTEGER REFERENCES stock_item, repair_date DATE,
  cost NUMERIC, status TEXT);
