#include <cstdint>

#include "tables.hpp"

namespace warpbook::io::testing {

struct Sample {
  std::string text;
  std::string told;  // Part of the note or of the error.
  Given given;
};

TEST_CASE("a table reads the same however it was saved, and what is left out is told") {
  const std::vector<Sample> samples = {
      {"1.5,-2\n3,4000.25\n"},
      {"\xEF\xBB\xBF"
       "1.5,-2\r\n3,4000.25"},
      {"1.5,-2\r3,4000.25\r"},
      {"1,5;-2\n3;4000,25\n"},
      {"1.5;-2\n3;4000.25\n"},
      {"1,5\t-2\n3\t4000,25\n"},
      {"1,5 -2,0\n3,0 4000,25\n"},
      {"1.5|-2\n3|4000.25\n"},
      {"  1.5    -2 \n  3 \t 4000.25\n"},
      {"+1.5 , −2\n3. , 4.00025E+03\n"},
      {"\"1.5\",\"-2\"\n\"3\",\"4000.25\"\n"},
      {"\"1,5\",-2\n3,\"4000,25\"\n"},
      {"1.5,-2,\n3,4000.25,,\n,,\n\n", "left out the empty cells after column 2"},
      {"1.5,-2\n3,\"4,000.25\"\n", "line 2: read '4,000.25' as 4000.25"},
      {"1,5;-2\n3;4.000,25\n", "line 2: read '4.000,25' as 4000.25"},
      {"x,y\n1.5,-2\n3,4000.25\n", "line 1: left out the header 'x,y'"},
      {"\"x,\n(cm)\",\"y \"\"up\"\"\"\n1.5,-2\n3,4000.25\n", "line 1: left out the header"},
      {"Survey, 2024\n\nx,y\n1.5,-2\n3,4000.25\n", "line 1: left out the title"},
      {"Survey;;\n;;\nx;y;\n1,5;-2;\n3;4000,25;\n", "line 1: left out the title"},
      {"Results of run 3\n1.5 -2\n3 4000.25\n", "line 1: left out the title"},
      {"# x y\n1.5,-2\n% more\n3,4000.25\n", "line 1: left out this comment and 1 more"},
      {"1.5,-2\n\n3,4000.25\n", "line 2: left out this empty row"},
      {"1.5,-2\n3,4000.25\n\nSource: a survey\n", "line 4: left out the footer"},
      {"name,x,y\n\"Oslo, N\",1.5,-2\nNew York,3,4000.25\n", "left out column 1"},
      {"1.5,-2,red\n3,4000.25,blue\n", "left out column 3"},
      {"2024-01-31,1.5,-2\n2024-02-01,3,4000.25\n", "left out column 1"},
      {",1.5,-2\n,3,4000.25\n", "left out column 1"},
      {"2,2,red,green,blue\n1.5,-2,0,0,0\n3,4000.25,0,0,0\n", "header", {{"--columns", {"1-2"}}}},
      {"-2,?,1.5\n4000.25,,3\n", "", {{"--columns", {"3,1"}}}},
      {"2023,2024\n1.5,-2\n3,4000.25\n", "header", {{"--header", {"yes"}}}},
      {"7\n1.5,-2\n3,4000.25\n", "left out 1 line, as --skip asks", {{"--skip", {"1"}}}},
      {"sep=;\n1,5;-2\n3;4000,25\n"},
      {"2024 results\nx,y\n1.5,-2\n3,4000.25\n", "line 1: left out the title"},
      {"M\xFCller;1,5;-2\n\x80uro;3;4000,25\n", "left out column 1"},
      {"id,x,y\n7,1.5,-2\n9,3,4000.25\n", "header", {{"--columns", {"2-"}}}},
      {"x y\nann 1.5 -2\nbob 3 4000.25\n", "left out column 1"},
  };
  for (const Sample& sample : samples) {
    INFO(sample.text);
    const auto table = read_bytes(sample.text, sample.given);
    CHECK(table.error == "");
    CHECK(table.rows == 2);
    CHECK(table.values == std::vector{1.5F, -2.0F, 3.0F, 4000.25F});
    CHECK(table.notes.empty() == sample.told.empty());
    check_mentions(table.notes, sample.told);
  }
}

TEST_CASE("a damaged or ambiguous table is refused with the line and the cause") {
  const std::vector<Sample> samples = {
      {"1,2\n3,NaN\n", "line 2: column 2: 'NaN'"},
      {"-inf\n3\n", "line 1: column 1: '-inf'"},
      {"1,2,3\n4,,6\n", "line 2: column 2: an empty cell"},
      {"1\n\"\"\n3\n", "line 2: column 1: an empty cell"},
      {"1,2\n3,1e39\n", "line 2: column 2: '1e39' is out of range"},
      {"1,2\n#N/A,4\n5,6\n", "line 2: column 1: '#N/A'"},
      {"1,oops\n3,4\n5,6\n", "line 1: column 2: 'oops'"},
      {"oops,2\n3,4\n5,6\n", "line 1: column 1: 'oops'"},
      {"1.O\n2\n", "line 1: column 1: '1.O'"},
      {"x12\n5\n", "line 1: 'x12' may be a header or a damaged first value"},
      {"about 12\n5\n", "line 1: 'about 12' may be a header"},
      {"\u200B12\n5\n", "may be a header or a damaged first value"},
      {"ann,x12\nbob,3\n", "line 1: 'x12' may be a header"},
      {"height\noops\n5\n", "line 2: 'oops' may be a header"},
      {"height\n\"\"\n5\n", "line 2: column 1: an empty cell"},
      {"12 apples\n5\n", "line 1: column 1: '12 apples'"},
      {"１２\n5\n", "line 1: column 1: '１２'"},
      {"1 234\n12 000\n", "line 1: '1 234' may be two columns or one number"},
      {"ID,x\n7,1\n9,2\n", "line 1: column 1 is named 'ID'"},
      {"x,y,class\n7,1,0\n9,2,1\n", "line 1: column 3 is named 'class'"},
      {"NA,NA\n3,4\n", "line 1: column 1: 'NA'"},
      {"1,lost,lost\n3,4,5\n", "line 1: column 2: 'lost'"},
      {"ann,\nbob,3\ncy,4\n", "line 1: column 2: an empty cell"},
      {"1,2\n3,4,5\n6,7,8\n", "line 1: this row has 2 cells, but line 2 has 3"},
      {"ann,2\nbob,4,5\ncy,7,8\n", "line 1: this row has 2 cells"},
      {"1,2,3\n4,5,6\n7\n", "line 3: this row has 1 cell,"},
      {"1 2\n3 4\n5 6 7\n", "line 3: this row has 3 cells"},
      {"1,2\nsecond part\n3,4\n5,6\n", "line 2: 'second part'"},
      {"x,y\n1,2\nx,y\n3,4\n", "line 3: column 1: 'x'"},
      {"\"a,1\n\"b\",2\n", "line 1: a quote opens"},
      {"a,1.5\nb,2.5\nTotal,4\n", "line 3: this last row looks like a total"},
      {"x,y\n1,5,2,5\n", "line 1: this header has 2 names"},
      {",x\n0,1.5\n1,2.5\n", "--columns 2-"},
      {"1,234;5\n6;7\n", "--decimal comma or --decimal point"},
      {"1,5;2.5\n", "line 1: column 2: '2.5' does not have the table's decimal mark"},
      {"value\n1,5\n2,5\n", "--delimiter comma or --decimal comma"},
      {"x,y\n", "line 1: 'x,y' starts a file with no row of numbers"},
      {"x,y\n-,cm\n1,2\n", "give --skip 2"},
      {"x,y\n1,2\n", "line 1: column 1: 'x'", {{"--header", {"no"}}}},
      {"1,2\n", "from 1 to 2, not '3'", {{"--columns", {"1-3"}}}},
      {"1,2\n", "names column 1 twice", {{"--columns", {"1-2,1"}}}},
      {"1,2\n", "--decimal must be one of point, comma", {{"--decimal", {"dot"}}}},
  };
  for (const Sample& sample : samples) {
    INFO(sample.text);
    check_mentions(read_bytes(sample.text, sample.given).error, sample.told);
  }
}

TEST_CASE("a single column reads the same under any title and header") {
  for (const std::string above :
       {"", "height\n", "id\n", "pm25\n", "Results of run 3\n", "Survey\nvalue\n",
        "Survey\n\nheight\n", "Run 3\n\n", "Results, 2024\n", "2024 results\n\n",
        "2024 results\nheight\n", "Spring survey\n\"\"\n", "Spring survey\n\"\"\nheight\n"}) {
    INFO(above);
    const auto table = read_bytes(above + "12\n-7\n");
    CHECK(table.error == "");
    CHECK(table.values == std::vector<float>{12, -7});
  }
}

TEST_CASE("a column that counts the rows is read, with a note") {
  const auto table = read_bytes("1,0.5\n2,7\n3,8\n4,1\n");
  CHECK(table.columns == 2);
  check_mentions(table.notes, "read column 1 as data, though it counts the rows");
  CHECK(read_bytes("1,0.5\n2,7\n3,8\n5,1\n").notes == "");
}

TEST_CASE("options settle what a comma between digits means") {
  const std::string text = "value\n1,250\n2,500\n";
  CHECK(read_bytes(text, {{"--decimal", {"comma"}}}).values == std::vector{1.25F, 2.5F});
  CHECK(read_bytes(text, {{"--delimiter", {"comma"}}}).values ==
        std::vector<float>{1, 250, 2, 500});
  check_mentions(read_bytes("1,5\n2,5\n").notes, "read as two columns");
  CHECK(read_bytes("sep=,\n" + text).columns == 2);
  CHECK(read_bytes("1 234\n12 000\n", {{"--delimiter", {"tab"}}}).values ==
        std::vector<float>{1234, 12000});
}

TEST_CASE("whole numbers are exact, and must be whole and in range") {
  CHECK(read_bytes<std::int32_t>("2147483647\n-2147483648\n3.0\n1e3\n").values ==
        std::vector<std::int32_t>{INT32_MAX, INT32_MIN, 3, 1000});
  check_mentions(read_bytes<std::int32_t>("1\n2.5\n").error,
                 "line 2: column 1: '2.5' is not a whole");
  check_mentions(read_bytes<std::int32_t>("2147483648\n").error, "out of range");
  check_mentions(read_bytes("10\n-11\n", {}, 10).error, "line 2: column 1: '-11' is out of range");
}

TEST_CASE("a fault far below the rows that set the layout is still found") {
  std::string text;
  for (int row = 0; row < 5000; ++row) text += "a,1.5,2\n";
  CHECK(read_bytes(text).rows == 5000);
  check_mentions(read_bytes(text + "a,1.5\n").error, "line 5001: this row has 2 cells");
  check_mentions(read_bytes(text + "7,1.5,2\n").error, "line 5001: column 1 has held labels");
}

TEST_CASE("an empty file is a table of no rows, and a missing one is an error") {
  for (const char* text : {"", "\n\n", "# nothing yet\n"}) {
    CHECK(read_bytes(text).error == "");
    CHECK(read_bytes(text).rows == 0);
  }
  const ScratchFolder folder;
  CHECK_THROWS_WITH_AS(read_table<float>(folder / "absent.csv", {}),
                       doctest::Contains("absent.csv"), InputError);
}

}  // namespace warpbook::io::testing
