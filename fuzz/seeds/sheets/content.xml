<document><table name="Vendors">
<table-row><table-cell><p>Vendor</p></table-cell><table-cell><p>Sub-processors</p></table-cell><table-cell><p>Renewal<s/>date</p></table-cell></table-row>
<table-row number-rows-repeated="2"><table-cell number-rows-spanned="3"><p>A &amp; B</p><annotation><p>c</p></annotation></table-cell>
<table-cell><p>AWS</p><p>D<line-break/>E</p></table-cell><table-cell date-value="2027-01-31"/></table-row>
<table-row><covered-table-cell/><table-cell value="1.5" number-columns-repeated="2"/><table-cell boolean-value="true"/></table-row>
</table></document>
