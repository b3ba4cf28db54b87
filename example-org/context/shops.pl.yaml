closed: W niedziele i lokalne dni świąteczne
booking: Jazdę próbną i wizytę w serwisie rezerwuje się na https://shop.example.org/appointments
shops:
  - city: Berlin
    email: berlin@example.org
    hours: pon.–pt. 10:00–19:00, sob. 10:00–18:00
    languages: [niemiecki, angielski, polski]
    workshop: Wszystkie naprawy, w tym diagnostyka silnika i akumulatora
    test_rides: Wszystkie modele, także rower cargo
  - city: Lipsk
    email: leipzig@example.org
    hours: wt.–pt. 10:00–18:00, sob. 10:00–16:00
    languages: [niemiecki, angielski]
    workshop: Tylko naprawy mechaniczne; usterki elektryczne usuwa Berlin, co trwa o trzy dni robocze dłużej
    test_rides: Wszystkie modele oprócz roweru cargo
  - city: Poznań
    email: poznan@example.org
    hours: pon.–pt. 10:00–19:00, sob. 10:00–15:00
    languages: [polski, angielski, niemiecki]
    workshop: Wszystkie naprawy, w tym diagnostyka silnika i akumulatora
    test_rides: Wszystkie modele, także rower cargo
  - city: Wrocław
    email: wroclaw@example.org
    hours: wt.–pt. 11:00–19:00, sob. 10:00–15:00
    languages: [polski, angielski]
    workshop: Tylko naprawy mechaniczne; usterki elektryczne usuwa Poznań, co trwa o trzy dni robocze dłużej
    test_rides: Wszystkie modele oprócz roweru cargo
