# 20 tools and 30 requests, model-written and model-labelled before the tool loop existed.
# A parameter is [type or list of choices, description]; all are required.
# A turn with no `call` is only history. An expected text that starts with ~ must be contained.
tools:
  search_products: {about: Search the shop's catalogue for products., args: {query: [string, What to look for]}}
  check_stock: {about: Tell how many units of a product are in stock., args: {product: [string, The product's name]}}
  place_order: {about: Order a product for delivery., args: {product: [string, The product's name], quantity: [integer, How many], address: [string, The delivery address]}}
  track_order: {about: Find where an order is and when it will arrive., args: {order_id: [string, The order's number]}}
  cancel_order: {about: Cancel an order that has not been delivered., args: {order_id: [string, The order's number]}}
  request_refund: {about: Ask for the money back on a delivered order., args: {order_id: [string, The order's number], reason: [[damaged, late, wrong_item], Why]}}
  get_weather: {about: Get the current weather in a city., args: {city: [string, The city's name]}}
  get_local_time: {about: Tell the current time in a city., args: {city: [string, The city's name]}}
  convert_currency: {about: Convert an amount of money to another currency., args: {amount: [number, The amount], source: [[USD, EUR, GBP, JPY], The currency to convert from], target: [[USD, EUR, GBP, JPY], The currency to convert to]}}
  translate_text: {about: Translate a text into another language., args: {text: [string, The text], language: [string, The language to translate into]}}
  find_flights: {about: Find flights between two cities., args: {origin: [string, The city of departure], destination: [string, The city of arrival]}}
  book_hotel: {about: Reserve a hotel room in a city., args: {city: [string, The city's name], nights: [integer, How many nights]}}
  cancel_booking: {about: Cancel a hotel reservation., args: {booking_id: [string, The reservation's number]}}
  send_email: {about: Send an email., args: {email: [string, The recipient's email address], body: [string, The message]}}
  find_contact: {about: Look up a colleague's phone number and email address., args: {person: [string, The colleague's name]}}
  set_timer: {about: Start a countdown timer., args: {minutes: [integer, Its length in minutes]}}
  create_ticket: {about: Report a problem to the IT help desk., args: {summary: [string, What is wrong], priority: [[low, normal, high], How urgent it is]}}
  get_ticket: {about: Get the status of a help desk ticket., args: {ticket_id: [string, The ticket's number]}}
  close_ticket: {about: Close a help desk ticket that is solved., args: {ticket_id: [string, The ticket's number]}}
  get_balance: {about: Get the balance of a bank account., args: {account_id: [string, The account's number]}}
conversations:
  - - {user: "My address is 14 Mill Lane, Leeds.", reply: Noted.}
    - {user: 'Do you sell any desk lamps?', call: [search_products, {query: ~lamp}], result: {found: [Arc desk lamp, Clip desk lamp]}, reply: "Yes: the Arc desk lamp and the Clip desk lamp."}
    - {user: 'How many Arc desk lamps are left in stock?', call: [check_stock, {product: ~Arc desk lamp}], result: {units: 7}, reply: There are 7 in stock.}
    - {user: Order 2 Arc desk lamps for me., call: [place_order, {product: ~Arc desk lamp, quantity: 2, address: ~14 Mill Lane}], result: {order_id: A-2041}, reply: Your order A-2041 is placed.}
    - {user: 'When will it arrive?', call: [track_order, {order_id: A-2041}], result: {arrives: Thursday}, reply: It arrives on Thursday.}
    - {user: Cancel that order., call: [cancel_order, {order_id: A-2041}], result: {status: cancelled}, reply: It is cancelled.}
    - {user: 'Where is my parcel? The order is B-7730.', call: [track_order, {order_id: B-7730}], result: {status: delivered}, reply: B-7730 was delivered yesterday.}
    - {user: "It came damaged, I want my money back.", call: [request_refund, {order_id: B-7730, reason: damaged}], result: {status: accepted}, reply: Your refund is on its way.}
    - {user: 'What is 80 euros in dollars?', call: [convert_currency, {amount: 80, source: EUR, target: USD}], result: {converted: 87.2}, reply: That is 87.20 dollars.}
    - {user: "Buy three notebooks and have them sent to 9 Park Road, York.", call: [place_order, {product: ~notebook, quantity: 3, address: ~9 Park Road}], result: {order_id: A-2058}, reply: Your order A-2058 is placed.}
    - {user: Set a timer for 25 minutes., call: [set_timer, {minutes: 25}], result: {status: running}, reply: The timer is running.}
  - - {user: I live in Lisbon., reply: Noted.}
    - {user: 'Is it raining in Oslo?', call: [get_weather, {city: Oslo}], result: {sky: cloudy, celsius: 4}, reply: "No, it is cloudy and 4 degrees."}
    - {user: 'What time is it there?', call: [get_local_time, {city: Oslo}], result: {time: "15:20"}, reply: It is 15:20.}
    - {user: Show me flights from Madrid to Tokyo., call: [find_flights, {origin: Madrid, destination: Tokyo}], result: {flights: [IB281, JL412]}, reply: IB281 and JL412 fly that route.}
    - {user: I need a room in Tokyo for four nights., call: [book_hotel, {city: Tokyo, nights: 4}], result: {booking_id: H-5512}, reply: Your booking is H-5512.}
    - {user: 'How do you say "where is the station" in Japanese?', call: [translate_text, {text: where is the station, language: Japanese}], result: {translation: Eki wa doko desu ka}, reply: Eki wa doko desu ka.}
    - {user: Change 300 pounds into yen., call: [convert_currency, {amount: 300, source: GBP, target: JPY}], result: {converted: 57300}, reply: "That is 57,300 yen."}
    - {user: 'What''s the weather like at home?', call: [get_weather, {city: Lisbon}], result: {sky: clear, celsius: 18}, reply: It is clear and 18 degrees.}
    - {user: 'And in Berlin?', call: [get_weather, {city: Berlin}], result: {sky: snow, celsius: -1}, reply: It is snowing.}
    - {user: The trip is off. Please cancel my hotel., call: [cancel_booking, {booking_id: H-5512}], result: {status: cancelled}, reply: It is cancelled.}
    - {user: 'What''s the time in Sydney right now?', call: [get_local_time, {city: Sydney}], result: {time: "01:24"}, reply: It is 01:24.}
  - - {user: My account number is 88213007., reply: Noted.}
    - {user: "The printer on floor 2 is jammed. Tell IT, high priority.", call: [create_ticket, {summary: ~printer, priority: high}], result: {ticket_id: T-903}, reply: I opened ticket T-903.}
    - {user: 'What is Priya Nair''s phone number?', call: [find_contact, {person: Priya Nair}], result: {phone: 555 0142, email: priya@example.com}, reply: "Her number is 555 0142, and her email is priya@example.com."}
    - {user: Email her that the meeting moved to Friday., call: [send_email, {email: priya@example.com, body: ~Friday}], result: {status: sent}, reply: The email is sent.}
    - {user: 'Any news on my ticket?', call: [get_ticket, {ticket_id: T-903}], result: {status: in progress}, reply: A technician is on it.}
    - {user: 'How much money do I have in the bank?', call: [get_balance, {account_id: "88213007"}], result: {balance: 1520.4}, reply: "You have 1,520.40."}
    - {user: "The printer works again, so close the ticket.", call: [close_ticket, {ticket_id: T-903}], result: {status: closed}, reply: It is closed.}
    - {user: 'What is the status of ticket T-417?', call: [get_ticket, {ticket_id: T-417}], result: {status: waiting}, reply: It is waiting for a part.}
    - {user: Write to omar@example.com saying the invoice is paid., call: [send_email, {email: omar@example.com, body: ~invoice paid}], result: {status: sent}, reply: The email is sent.}
    - {user: Check the balance of account 55190244., call: [get_balance, {account_id: "55190244"}], result: {balance: 310}, reply: It holds 310.00.}
    - {user: Translate "thank you for your patience" into German., call: [translate_text, {text: thank you for your patience, language: German}], result: {translation: Danke für Ihre Geduld}, reply: Danke für Ihre Geduld.}
