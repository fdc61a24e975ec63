<?xml version="1.0" encoding="UTF-8"?>
<tabletop xmlns="http://synapse.cs.umd.edu/tabletop-xml">
    <include file="setups/hardware.xml"/>
    <var name="gauge" value="1"/>
    <var name="reach" value="1"/>
    <!-- The bolt lies along y and names a host that comes later. Its bond stands it up. -->
    <composite id="bolt" location="(4, 0, 0.8)" rotation="(90, 0, 0)" mass="0.5" color="blue">
        <prism radiusTop="0.8" radiusBottom="0.8" zspan="0.4" sides="6" location="(0, 0, 0.2)"/>
        <instance def="pin">
            <var name="paint" value="blue"/>
            <var name="into" value="bore"/>
            <var name="turns" value="1"/>
        </instance>
    </composite>
    <composite id="écrou" location="( 0 , 0 , 0.55 )" mass=" 2 " color="yellow">
        <ring radiusInner="0.5" radiusOuter="1" zspan="1.1"/>
        <instance def="thread"><var name="socket" value="bore"/><var name="place" value="(0, 0, 0.55)"/></instance>
    </composite>
</tabletop>
