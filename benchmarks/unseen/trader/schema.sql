CREATE TABLE Categories (CategoryID INTEGER PRIMARY KEY, CategoryName TEXT NOT NULL);
CREATE TABLE Suppliers (
  SupplierID INTEGER PRIMARY KEY, CompanyName TEXT NOT NULL, City TEXT, Country TEXT);
CREATE TABLE Shippers (ShipperID INTEGER PRIMARY KEY, CompanyName TEXT NOT NULL);
CREATE TABLE Products (
  ProductID INTEGER PRIMARY KEY, ProductName TEXT NOT NULL,
  SupplierID INTEGER REFERENCES Suppliers (SupplierID),
  CategoryID INTEGER REFERENCES Categories (CategoryID),
  UnitPrice NUMERIC, UnitsInStock INTEGER, ReorderLevel INTEGER, Discontinued INTEGER NOT NULL);
CREATE TABLE Customers (
  CustomerID TEXT PRIMARY KEY, CompanyName TEXT NOT NULL, ContactName TEXT, ContactTitle TEXT,
  City TEXT, Country TEXT, Fax TEXT);
CREATE TABLE Employees (
  EmployeeID INTEGER PRIMARY KEY, FirstName TEXT, LastName TEXT, Title TEXT, HireDate DATE,
  City TEXT, Country TEXT, ReportsTo INTEGER REFERENCES Employees (EmployeeID));
CREATE TABLE Orders (
  OrderID INTEGER PRIMARY KEY, CustomerID TEXT REFERENCES Customers (CustomerID),
  EmployeeID INTEGER REFERENCES Employees (EmployeeID),
  OrderDate DATETIME, RequiredDate DATETIME, ShippedDate DATETIME,
  ShipVia INTEGER REFERENCES Shippers (ShipperID), Freight NUMERIC, ShipCity TEXT, ShipCountry TEXT);
CREATE TABLE OrderDetails (
  OrderID INTEGER REFERENCES Orders (OrderID), ProductID INTEGER REFERENCES Products (ProductID),
  UnitPrice NUMERIC NOT NULL, Quantity INTEGER NOT NULL, Discount REAL NOT NULL,
  PRIMARY KEY (OrderID, ProductID));
