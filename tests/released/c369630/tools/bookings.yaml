- name: find_booking
  description: Finds a booking by its code.
  parameters: {type: object, properties: {code: {type: string}}, required: [code]}
