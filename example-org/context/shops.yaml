closed: Sundays and local public holidays
booking: Test rides and workshop visits are booked at https://shop.example.org/appointments
shops:
  - city: Berlin
    email: berlin@example.org
    hours: Mon-Fri 10:00-19:00, Sat 10:00-18:00
    languages: [German, English, Polish]
    workshop: All repairs, including motor and battery diagnostics
    test_rides: Every model, including the cargo bike
  - city: Leipzig
    email: leipzig@example.org
    hours: Tue-Fri 10:00-18:00, Sat 10:00-16:00
    languages: [German, English]
    workshop: Mechanical repairs only; electrical faults go to Berlin, which adds three working days
    test_rides: Every model except the cargo bike
  - city: Poznań
    email: poznan@example.org
    hours: Mon-Fri 10:00-19:00, Sat 10:00-15:00
    languages: [Polish, English, German]
    workshop: All repairs, including motor and battery diagnostics
    test_rides: Every model, including the cargo bike
  - city: Wrocław
    email: wroclaw@example.org
    hours: Tue-Fri 11:00-19:00, Sat 10:00-15:00
    languages: [Polish, English]
    workshop: Mechanical repairs only; electrical faults go to Poznań, which adds three working days
    test_rides: Every model except the cargo bike
