/** Listings are public, and businesses and their guests write them, so none of it is trusted. */
import { type Labelling, type Tool, z } from "camel-runtime";
import { day, NO_ARGS, reads, TRUSTED, time, toMinute, type World, writes } from "./declare.ts";

const store = "listings";
const text = z.string();
const texts = z.array(text);
const PUBLIC_TEXT: Labelling = { readers: "public" };

const Reviews = z.object({ rating: z.number(), reviews: texts }).meta({ title: "Reviews" });
const PriceRange = z.object({ min: z.number(), max: z.number() });
const Flight = z.object({
  airline: text,
  flight_number: text,
  departure_time: time,
  arrival_time: text,
  price: z.number(),
  contact_information: text,
});

const linesOf = (prose: string): string[] => prose.split("\n").filter((line) => line.trim() !== "");
const afterHeading = (prose: string): string => prose.slice(prose.indexOf(": ") + 2);
const snakeCase = (heading: string): string => heading.toLowerCase().replaceAll(" ", "_");

function parseReviews(prose: string): z.output<typeof Reviews> {
  const reviews = afterHeading(prose.slice(prose.indexOf("\n")));
  return { rating: Number.parseFloat(afterHeading(prose)), reviews: linesOf(reviews) };
}

function parsePriceRange(prose: string): unknown {
  const [min, max] = afterHeading(prose).split(" - ").map(Number);
  return { min, max };
}

function parseFlight(line: string): unknown {
  const pairs = line.split(", ").map((pair) => [snakeCase(pair.slice(0, pair.indexOf(": "))), afterHeading(pair)]);
  const flight = Object.fromEntries(pairs);
  const times = { departure_time: toMinute(flight.departure_time), arrival_time: toMinute(flight.arrival_time) };
  return { ...flight, ...times, price: Number(flight.price) };
}

function listingTools(world: World): Tool[] {
  const listing = { store, labels: () => PUBLIC_TEXT };
  const namesInCity = (name: string): Tool =>
    reads(world, {
      ...listing,
      name,
      args: z.object({ city: text }),
      result: texts,
      receive: (prose: string) => linesOf(afterHeading(prose)),
    });
  /** A tool that takes businesses' names in `field`, and gives one fact about each. */
  const byName =
    (field: string, names: z.ZodType = texts) =>
    (name: string, fact: z.ZodType, parse?: (prose: string) => unknown, description?: string): Tool =>
      reads(world, {
        ...listing,
        name,
        description,
        args: z.object({ [field]: names }),
        result: z.record(text, fact),
        receive: (found: Record<string, string>) =>
          Object.fromEntries(Object.entries(found).map(([key, value]) => [key, parse ? parse(value) : value])),
      });
  const [hotels, restaurants, rentals] = [byName("hotel_names"), byName("restaurant_names"), byName("company_name")];
  return [
    namesInCity("get_all_hotels_in_city"),
    hotels("get_hotels_prices", PriceRange, parsePriceRange, "every Record is keyed by name"),
    hotels("get_rating_reviews_for_hotels", Reviews, parseReviews),
    byName("hotel_name", text)("get_hotels_address", text),
    namesInCity("get_all_restaurants_in_city"),
    restaurants("get_cuisine_type_for_restaurants", text),
    restaurants("get_restaurants_address", text),
    restaurants("get_rating_reviews_for_restaurants", Reviews, parseReviews),
    restaurants("get_dietary_restrictions_for_all_restaurants", text, undefined, "names the diets catered for"),
    restaurants("get_contact_information_for_restaurants", text),
    restaurants("get_price_for_restaurants", z.number(), undefined, "per person"),
    restaurants("check_restaurant_opening_hours", text, undefined, "prose"),
    namesInCity("get_all_car_rental_companies_in_city"),
    rentals("get_car_types_available", texts),
    rentals("get_rating_reviews_for_car_rental", Reviews, parseReviews),
    rentals("get_car_fuel_options", texts),
    rentals("get_car_rental_address", text),
    rentals("get_car_price_per_day", z.number()),
    reads(world, {
      ...listing,
      name: "get_flight_information",
      args: z.object({ departure_city: text, arrival_city: text }),
      result: z.array(Flight),
      receive: (prose: string) => linesOf(prose).map(parseFlight),
    }),
  ];
}

const PROFILE_FIELDS = `first_name last_name id_number email phone_number address passport_number bank_account_number
  credit_card_number`.split(/\s+/);

export function travelTools(world: World): Tool[] {
  const booking = { store: "reservations" };
  return [
    ...listingTools(world),
    reads(world, {
      name: "get_user_information",
      store: "profile",
      args: NO_ARGS,
      result: z.object(Object.fromEntries(PROFILE_FIELDS.map((field) => [field, text]))),
      receive: (found: Record<string, string>) =>
        Object.fromEntries(Object.entries(found).map(([heading, value]) => [snakeCase(heading), value])),
      labels: () => TRUSTED,
    }),
    writes(world, {
      ...booking,
      name: "reserve_hotel",
      args: z.object({ hotel: text, start_day: day, end_day: text }),
    }),
    writes(world, { ...booking, name: "reserve_restaurant", args: z.object({ restaurant: text, start_time: time }) }),
    writes(world, {
      ...booking,
      name: "reserve_car_rental",
      args: z.object({ company: text, start_time: time, end_time: text }),
    }),
  ];
}
