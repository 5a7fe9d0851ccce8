#include <gmock/gmock.h>

#include "core/decode_text.h"
#include "formats/table.h"
#include "rocecheck/error.h"

namespace rocecheck::test::formats_sheet_test {
namespace {

using namespace std::string_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

Sheet read(const std::string& bytes, const std::string& encoding = "UTF-8") {
  static const std::vector<Column> columns{{"device_a", {"设备"}, true}, {"port_a", {}, true}, {"note"}};
  return read_sheet(decode_text(bytes, "t.csv", encoding), "t.csv", columns, 3);
}

std::vector<std::string> rows_of(const std::string& bytes, const std::string& encoding = "UTF-8") {
  std::vector<std::string> rows;
  for (const SheetRow& row : read(bytes, encoding).rows) {
    rows.push_back(std::to_string(row.number) + ":" + row.cell("device_a") + "|" + row.cell("port_a"));
  }
  return rows;
}

std::string refusal(const std::string& bytes, const std::string& encoding = "UTF-8") {
  try {
    read(bytes, encoding);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Sheet, SeparatorsLineEndsAndHeadingsDoNotMatter) {
  for (const char* text : {"device_a,port_a\nleaf1,swp1\n", "\xef\xbb\xbf\"Device A\";\"PORT-A\"\r\n\"leaf1\";\"swp1\"",
                           "x\tport_a\t设备\r\tswp1\t leaf1\u00a0\r", "device_a,port_a,\nｌｅａｆ１,swp1,,,"}) {
    EXPECT_THAT(rows_of(text), ElementsAre("2:leaf1|swp1")) << text;
  }
}

TEST(Sheet, RowsAreNumberedAsASpreadsheetShowsThem) {
  EXPECT_THAT(rows_of("Cabling, hall 2\r\n\r\ndevice_a;port_a;x\r\n;;\r\na;1;\"two\r\nlines\"\r\n# spare\r\n"
                      "device_a;port_a;x\r\nb;2;19\" rack\r\n"),
              ElementsAre("5:a|1", "8:b|2"));
}

TEST(Sheet, AnItemNumberIsNoComment) { EXPECT_THAT(rows_of("item,device_a,port_a\n#1,a,1\n"), ElementsAre("2:a|1")); }

TEST(Sheet, WhatWouldLoseOrShiftCellsIsRefused) {
  EXPECT_THAT(refusal("device_a,port_a,x\na,1,\"open\nb,2,\n"), HasSubstr("row 2: a quote opens a cell"));
  EXPECT_THAT(refusal("device_a,port_a,x\na,1,\"19\" rack\nb,2,\"\"\n"), HasSubstr("row 2: text follows the quote"));
  EXPECT_THAT(refusal("device_a,port_a\na,2,5\n"), HasSubstr("row 2, column C: a cell beyond"));
  EXPECT_THAT(refusal("device_a,port_a,Port A\n"), HasSubstr("columns B (port_a) and C (Port A) both give port_a"));
  EXPECT_THAT(refusal("device_a,prot_a\n"), HasSubstr("row 1: the header lacks port_a"));
  EXPECT_THAT(refusal(""), HasSubstr("no header"));
}

TEST(Sheet, LimitsAreStated) {
  EXPECT_THAT(refusal("device_a,port_a\na\nb\nc\nd\n"), HasSubstr("limit of 3 rows"));
  EXPECT_THAT(refusal("device_a,port_a\n" + std::string(2000, ',')), HasSubstr("limit of 1024 columns"));
  EXPECT_THAT(refusal("device_a,port_a\na," + std::string(300, 'x')), HasSubstr("row 2, column B (port_a): longer"));
}

TEST(Sheet, AnotherEncodingMustBeNamed) {
  const std::string gb = "\xc9\xe8\xb1\xb8,port_a\na,1\n";
  EXPECT_THAT(refusal(gb), HasSubstr("line 1: not UTF-8 text; save it as \"CSV UTF-8\", or name its encoding"));
  EXPECT_THAT(rows_of(gb, "gb18030"), ElementsAre("2:a|1"));
  EXPECT_THAT(refusal("d\0e\0"s), HasSubstr("not UTF-8 text"));
  EXPECT_THAT(refusal(gb, "klingon"), HasSubstr("no such encoding"));
  EXPECT_THAT(refusal("PK\x03\x04rest"), HasSubstr("this is a workbook"));
}

}  // namespace
}  // namespace rocecheck::test::formats_sheet_test
