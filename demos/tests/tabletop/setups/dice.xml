<?xml version="1.0" encoding="UTF-8"?>
<tabletop xmlns="http://synapse.cs.umd.edu/tabletop-xml">
    <include file="setups/hardware.xml"/>
    <instance def="die"><var name="x" value="-2"/></instance>
    <instance def="die"/>
    <instance def="die"><var name="x" value="2"/></instance>
    <lamp id="desk lamp"/>
</tabletop>
