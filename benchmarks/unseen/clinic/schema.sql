CREATE TABLE clinics (id INTEGER PRIMARY KEY, name TEXT, city TEXT);
CREATE TABLE specialties (id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE doctors (
  id INTEGER PRIMARY KEY, first_name TEXT, last_name TEXT,
  specialty_id INTEGER REFERENCES specialties (id), hired_date DATE);
CREATE TABLE insurers (id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE patients (
  id INTEGER PRIMARY KEY, full_name TEXT, gender TEXT, birth_date DATE, city TEXT, phone TEXT,
  insurer_id INTEGER REFERENCES insurers (id), registered_date DATE);
CREATE TABLE treatments (id INTEGER PRIMARY KEY, name TEXT, category TEXT, list_price NUMERIC);
CREATE TABLE appointments (
  id INTEGER PRIMARY KEY, patient_id INTEGER REFERENCES patients (id),
  doctor_id INTEGER REFERENCES doctors (id), clinic_id INTEGER REFERENCES clinics (id),
  booked_at TIMESTAMP, starts_at TIMESTAMP, status TEXT, duration_minutes INTEGER,
  wait_minutes INTEGER);
CREATE TABLE charges (
  id INTEGER PRIMARY KEY, appointment_id INTEGER REFERENCES appointments (id),
  treatment_id INTEGER REFERENCES treatments (id), quantity INTEGER, unit_fee NUMERIC);
